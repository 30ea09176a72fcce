"""A genome-wide association study of two mixed populations, corrected for their ancestry."""

import numpy as np
from scipy import special, stats

PEOPLE, MARKERS = 300, 800

rng = np.random.default_rng(11)
ancestral = rng.uniform(0.05, 0.95, MARKERS)
frequencies = rng.beta(9 * ancestral, 9 * (1 - ancestral), (2, MARKERS))
ancestry = rng.dirichlet([0.5, 0.5], PEOPLE)
genotypes = rng.binomial(2, np.clip(ancestry @ frequencies, 0, 1)).astype(float)
causal = np.sort(rng.permutation(MARKERS)[:4])
trait = 0.8 * genotypes[:, causal].sum(1) + 3 * ancestry[:, 0] + rng.normal(size=PEOPLE)
genotypes[rng.random(genotypes.shape) < 0.02] = np.nan
names = np.array([f"rs{1000 + i}" for i in range(MARKERS)])

frequency = np.nanmean(genotypes, axis=0) / 2
kept = (np.minimum(frequency, 1 - frequency) > 0.05) & (np.isnan(genotypes).mean(0) < 0.05)
scores = np.nan_to_num((genotypes - 2 * frequency)[:, kept] / np.nanstd(genotypes[:, kept], axis=0))
print(f"{np.count_nonzero(kept)} of {MARKERS} markers pass")

kinship = scores @ scores.T / scores.shape[1]
variances, components = np.linalg.eigh(kinship)
related = kinship[np.triu_indices_from(kinship, k=1)]
print(f"the first component has {variances[-1] / np.trace(kinship):.4f} of the variance")
print(f"kinship spans {np.ptp(related):.4f}")
print(f"ancestry is found to {abs(stats.spearmanr(components[:, -1], ancestry[:, 0])[0]):.4f}")

basis, _ = np.linalg.qr(np.column_stack([np.ones(PEOPLE), components[:, -2:]]))
x, y = (v - basis @ (basis.T @ v) for v in (scores, trait))
r = y @ x / np.linalg.norm(x, axis=0) / np.linalg.norm(y)
z = np.arctanh(r) * np.sqrt(PEOPLE - 6)
p = special.erfc(np.abs(z) / np.sqrt(2))

order = np.argsort(p)
adjusted = np.minimum.accumulate((p[order] * p.size / np.arange(1, p.size + 1))[::-1])[::-1]
found = np.flatnonzero(kept)[order[adjusted < 0.05]]
print(f"inflation {np.median(z**2) / 0.4549:.3f}")
print("true", names[np.intersect1d(found, causal)], "false", names[np.setdiff1d(found, causal)])
