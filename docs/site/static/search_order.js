// Sphinx indexes each parameter of a C or C++ function. List those after all other results.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Scorer === "undefined") return;
  Scorer.score = ([, , , description, score]) =>
    /^C(\+\+)? \w+ parameter/.test(description ?? "") ? score - 100 : score;
});
