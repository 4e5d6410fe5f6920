"""Whether torch is there. It is not made for every computer, and only training needs it."""

from analysis._base.errors import GazediffError

GET_TORCH = "https://pytorch.org/get-started/locally gives the command that installs a fitting build."


def torch_problem() -> str | None:
    """Why AlexNet cannot train here, if it cannot."""
    try:
        import torch  # noqa: F401
    except (ImportError, OSError) as error:
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == "torch"
        state = "is not installed" if is_absent else f"does not load ({error})"
        return (
            f"AlexNet needs torch, which {state}. Everything else works, and so do networks that were trained "
            f"elsewhere. {GET_TORCH} There is none for Macs with Intel processors."
        )
    return None


def require_torch() -> None:
    if problem := torch_problem():
        raise GazediffError(problem)
