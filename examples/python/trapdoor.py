"""Klein's sampler: a lattice point near a target, with a secret centre and width for each draw."""

import numpy as np

import isogauss

# The rows are a short basis: the trapdoor.
basis = np.array([[7, 1, -2, 0], [-1, 6, 1, 2], [2, -1, 8, 1], [0, -2, -1, 7]])
q, r = np.linalg.qr(basis.T)
lengths = np.diag(r)
sigma = 1.5 * abs(lengths).max()
target = np.array([1000.3, -250.0, 17.5, 42.1])

# Only this range of widths is public.
sampler = isogauss.PerCallGaussian(1.4, 3.0, method="auto").sampler()

points = np.zeros((20_000, 4), np.int64)
for i in reversed(range(4)):
    centers = (target - points) @ q[:, i] / lengths[i]
    points += np.outer(sampler.sample(centers, sigma / abs(lengths[i])), basis[i])

# The cloud is round, so it says nothing of the basis.
covariance = np.cov((points - target).T) / sigma**2
assert np.allclose(covariance, np.eye(4), atol=0.08)
print(f"Covariance over sigma squared:\n{covariance.round(2)}")
