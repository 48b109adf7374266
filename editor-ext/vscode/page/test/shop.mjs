// A small project, and a turn that changes it.

import { call, say } from "../../chat/test/model.mjs";

export const cart = `from money.tax import rate


def subtotal(items):
    """Adds up what the items cost."""
    return sum(item.price for item in items)


def total(items):
    return subtotal(items) * (1 + rate())


def label(items):
    return f"{len(items)} things"
`;

export const shop = {
  "web/app.py": "from orders.cart import total\nfrom money.tax import rate\n\nprint(total([]), rate())\n",
  "orders/cart.py": cart,
  "money/tax.py": "def rate():\n    return 0.2\n",
};

export const checked = `verify.commands = ["grep -q total orders/cart.py"]`;

export const edit = (old_string, new_string, path = "orders/cart.py") =>
  call("fs_edit", { path, old_string, new_string });

export const plan = (...statuses) =>
  call("plan_update", {
    items: ["Read how the cart adds up", "Multiply by the quantity", "Mend the label"].map((title, i) => ({
      id: `${i}`,
      title,
      status: statuses[i],
    })),
  });

/** Leaves two hunks in the cart, at lines 6 and 14. */
export const mending = () => [
  [plan("in_progress", "pending", "pending"), call("fs_read", { path: "orders/cart.py" })],
  [
    edit("sum(item.price for", "sum(item.price * item.quantity for"),
    edit("} things", "} items"),
    plan("completed", "completed", "completed"),
  ],
  say(
    "`subtotal` ignored the quantity, so three of a thing cost as much as one. It now adds up **price × quantity**:\n\n" +
      "```python\nsubtotal([Item(price=2, quantity=3)])  # 6, and was 2\n```\n\nThe label now says “items”.",
  ),
];
