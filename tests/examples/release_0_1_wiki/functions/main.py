"""Locks on a nested collection, whose pages are saved straight from the browser."""

import dibs


def access(caller: dibs.Caller, page: dibs.Document) -> dibs.Access:
    team = page.read(f"teams/{page.params['teamId']}") or {}
    role = team.get("roles", {}).get(caller.uid)
    return {"admin": dibs.Access.TAKE_OVER, "writer": dibs.Access.EDIT}.get(role, dibs.Access.NONE)


pages = dibs.Locks(
    "teams/{teamId}/pages",
    access=access,
    display_name=lambda caller, _page: caller.token.get("name", "Someone"),
    related=lambda _caller, params: [f"teams/{params['teamId']}"],
    fields=["roles"],
    suffix="Page",
)
globals().update(dibs.functions(pages))
