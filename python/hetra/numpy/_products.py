"""Products of vectors, matrices and tensors."""

import numpy as np

from hetra.numpy._primitives import primitives
from hetra.numpy._ufunc import ufunc

__all__ = ["matmul"]

matmul = ufunc(np.matmul, primitives.matmul)
