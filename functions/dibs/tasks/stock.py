"""A task's stock. It uses only the hooks that `dibs.Claims` offers to any app."""

from collections.abc import Mapping
from typing import Any

from dibs.runtime.access import Document
from dibs.runtime.hooks import HookTransaction
from dibs.tasks.records import Stock

# Amounts are rounded to this many decimals after each operation, so that tenths do not accumulate errors.
AMOUNT_DECIMALS = 3


def add_amount(stock: Stock, amount: float) -> float:
    """The count after adding `amount`."""
    return round(stock["count"] + amount, AMOUNT_DECIMALS)


def crosses_warning(old_count: float, new_count: float, warn_at: float | None) -> bool:
    return warn_at is not None and new_count <= warn_at < old_count


def take_dose(
    transaction: HookTransaction, task: Document, _check: Mapping[str, Any]
) -> dict[str, float] | None:
    if not (stock := task.data.get("stock")):
        return None
    count = add_amount(stock, -stock["perCheck"])
    transaction.update(task.path, {"stock.count": count})
    is_low = crosses_warning(stock["count"], count, stock["warnAt"])
    return {"stockTaken": stock["perCheck"], **({"lowStockCount": count} if is_low else {})}


def refund_dose(transaction: HookTransaction, task: Document, check: Mapping[str, Any]) -> None:
    if (stock := task.data.get("stock")) and (amount := check["data"].get("stockTaken")):
        transaction.update(task.path, {"stock.count": add_amount(stock, amount)})
