"""Whether a worker may go on with its catalog after another has been applied."""

from underprompt.policy.catalog import Catalog, Entity

# Nothing that is shown or hidden depends on these.
_REMARKS = {"description": None, "left_out": ()}


def still_holds(ours: Catalog, applied: Catalog) -> bool:
    """True if `applied` only adds to `ours`, and adds nothing personal, which we wouldn't know to mask."""
    nothing = Entity()
    return (
        (ours.tenant, ours.text) == (applied.tenant, applied.text)
        and all(applied.roles.get(name) == role for name, role in ours.roles.items())
        and all(_is_kept(entity, applied.entities.get(name)) for name, entity in ours.entities.items())
        and not any(
            field.kind and field_name not in ours.entities.get(name, nothing).fields
            for name, entity in applied.entities.items()
            for field_name, field in entity.fields.items()
        )
    )


def _is_kept(ours: Entity, applied: Entity | None) -> bool:
    if applied is None or not ours.fields.keys() <= applied.fields.keys():
        return False
    fields = {
        name: applied.fields[name].model_copy(update={"description": field.description})
        for name, field in ours.fields.items()
    }
    relations = {name: applied.relations.get(name) for name in ours.relations}
    kept = applied.model_copy(update=_REMARKS | {"fields": fields, "relations": relations})
    return kept == ours.model_copy(update=_REMARKS)
