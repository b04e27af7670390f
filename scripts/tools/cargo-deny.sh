# The audit of dependencies
from_conda cargo-deny=0.19.0
