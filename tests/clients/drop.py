"""Runs a drop through the client that openapi-python-client has generated. Takes the API's URL and the admin key."""

import sys
import time
from datetime import UTC, datetime, timedelta

from firstcome import AuthenticatedClient, models
from firstcome.api.customers import create_token
from firstcome.api.drops import create_drop, get_draw
from firstcome.api.entries import enter_drop, get_entry, leave_drop
from firstcome.api.orders import pay_order, place_order
from firstcome.api.products import create_product

url, key = sys.argv[1:]
admin = AuthenticatedClient(url, key)


def expect(kind, answer):
    assert isinstance(answer, kind), answer
    return answer


def offer_among(entries):
    for _ in range(600):
        for fan, entry in entries:
            now = expect(models.Entry, get_entry.sync(entry.id, client=fan))
            if now.status == "offered":
                return fan, now
        time.sleep(0.1)
    raise TimeoutError("nobody got an offer")


shoe = models.NewProduct(sku="python-shoe", name="Shoe", stock=1, price=14900)
expect(models.Product, create_product.sync(client=admin, body=shoe))
now = datetime.now(UTC)
terms = models.NewDrop(
    name="Python",
    skus=[shoe.sku],
    limit_per_customer=1,
    entries_open_at=now - timedelta(hours=1),
    starts_at=now + timedelta(seconds=2),
    ends_at=now + timedelta(days=1),
)
drop = expect(models.Drop, create_drop.sync(client=admin, body=terms))

entries = []
for name in ["ada", "bob"]:
    fan = AuthenticatedClient(url, create_token.sync(name, client=admin).token)
    wish = models.NewEntry(skus=[shoe.sku])
    entry = enter_drop.sync(drop.id, client=fan, body=wish, idempotency_key="python-1", wait=30)
    entries.append((fan, expect(models.Entry, entry)))
    again = enter_drop.sync(drop.id, client=fan, body=wish, idempotency_key="python-2")
    assert expect(models.Problem, again).code == "already_entered"

fan, first = offer_among(entries)
assert expect(models.Entry, leave_drop.sync(first.id, client=fan)).status == "left"
fan, second = offer_among(entries)
cart = models.NewOrder(holds=[second.hold_id])
order = expect(models.Order, place_order.sync(client=fan, body=cart, idempotency_key="python-3", wait=30))
payment = models.Payment(reference="python", amount=order.total)
order = expect(models.Order, pay_order.sync(order.id, client=admin, body=payment))
draw = expect(models.Draw, get_draw.sync(drop.id, client=admin))
print(draw.status, order.status, order.total)
