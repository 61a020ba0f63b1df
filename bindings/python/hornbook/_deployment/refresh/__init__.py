"""Reading a package's websites again, and writing the package with the new pages."""

from hornbook._deployment.refresh.package import refresh

__all__ = ["refresh"]
