"""Mass properties, PCA and exact torque-free spin of point masses and meshes."""

import lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi, and each is imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# SymPy is an extra, so `from inertia import *` and `help(inertia)` must not reach for it.
__all__.remove("symbolic")
__dir__ = __all__.copy
