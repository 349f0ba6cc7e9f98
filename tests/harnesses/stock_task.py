"""A small Inspect task with a tool and a model-graded scorer. Inspect loads it; pytest does not."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes, model_graded_fact
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool

STOCK = {"bolts": 12, "nuts": 30, "washers": 7, "rivets": 0}
IDS = {"bolts": "b*", "nuts": "nuts, small", "washers": "box", "rivets": None}


@tool
def count_stock():
    async def execute(item: str):
        """Says how many of an item are in stock.

        Args:
            item: The item's name, in the plural.
        """
        return STOCK.get(item, 0)

    return execute


@task
def stock():
    return Task(
        dataset=[Sample(f"How many {item} are in stock?", target=str(STOCK[item]), id=IDS[item]) for item in STOCK],
        solver=[use_tools(count_stock()), generate()],
        scorer=[model_graded_fact(), includes()],
        epochs=2,
        message_limit=8,
    )
