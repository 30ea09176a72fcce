"""An American put on a basket, by Longstaff and Schwartz's regression, and the basket's risk."""

import numpy as np
from numpy.linalg import cholesky, lstsq

STRIKE, RATE, DATES, PATHS = 100.0, 0.05, 12, 5000

rng = np.random.default_rng(3)
volatility = np.array([0.2, 0.3, 0.25])
correlation = 0.6 * np.eye(3) + 0.4
weights = np.r_[0.5, 0.3, 0.2]
dt = 1 / DATES

shocks = rng.standard_normal((DATES, PATHS, 3)) @ cholesky(correlation).T
shocks = np.concatenate([shocks, -shocks], axis=1)
returns = (RATE - volatility**2 / 2) * dt + volatility * np.sqrt(dt) * shocks
basket = np.einsum("tpa,a->tp", 100 * np.exp(returns.cumsum(axis=0)), weights)

payoff = np.maximum(STRIKE - basket, 0)
cash, exercised = payoff[-1].copy(), np.full(2 * PATHS, DATES - 1)
for t in reversed(range(DATES - 1)):
    cash *= np.exp(-RATE * dt)
    (in_the_money,) = np.nonzero(payoff[t])
    basis = np.vander(basket[t, in_the_money] / STRIKE, 4)
    waiting = basis @ lstsq(basis, cash[in_the_money], rcond=None)[0]
    now = in_the_money[payoff[t, in_the_money] > waiting]
    cash[now], exercised[now] = payoff[t, now], t

price = np.exp(-RATE * dt) * cash
print(f"American {price.mean():.4f} +- {price.std(ddof=1) / np.sqrt(price.size):.4f}")
print(f"European {np.exp(-RATE) * np.average(payoff[-1]):.4f}")
print("exercised", np.histogram(exercised[cash > 0], bins=4, range=(0, DATES))[0])

loss = 100 - basket[-1]
at_risk = np.quantile(loss, 0.99, method="higher")
drawdown = (1 - basket / np.maximum.accumulate(basket)).max(axis=0)
print(f"value at risk {at_risk:.3f}, shortfall {loss[loss >= at_risk].mean():.3f}")
with np.printoptions(precision=4, suppress=True):
    print("drawdowns", np.percentile(drawdown, [50, 95]))
    print(np.cov(returns.reshape(-1, 3), rowvar=False) / dt)
