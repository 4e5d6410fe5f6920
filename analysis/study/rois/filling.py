"""Making slots of drawn shapes, by saying which column tells what is in them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from analysis._base.checked import checked
from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted
from analysis.study.model import Study
from analysis.study.rois.displays import displays_of, require_trial_column
from analysis.study.rois.names import name_key
from analysis.study.rois.saved import RoiEdit, copied_to, edit_rois, saved_rois, standing_rois
from analysis.study.rois.searches import forget_searches, saved_searches
from analysis.study.rois.shapes import EVERY_IMAGE, Roi
from analysis.study.rois.slots import SlotContents, by_role, names_slot


def fill_slots(study: Study, columns: Mapping[str, str], otherwise: str = "") -> RoiEdit:
    """Turn saved shapes into slots, which are measured under the name of what is in them on each trial.

    A shape that is drawn on one image then holds on every image.

    Parameters
    ----------
    study
        The study.
    columns
        For a shape's name, the column that says what is in it, as in {"left": "left_emotion"}. Or for a role, the
        column that names the shape that it is in, as in {"threat": "threat_side"}.
    otherwise
        With roles, what is in a slot that has none of them, as in "neutral".

    Returns
    -------
    RoiEdit
        The ROIs that were `removed`, and the slots that were `added` in their place.

    Examples
    --------
    >>> copy = save_study(study, "copy", [Roi("street", "left", Rectangle(100, 150, 100, 150))])
    >>> _ = fill_slots(copy, {"left": "condition"})
    >>> [(roi.stimulus, roi.contents) for roi in saved_rois(copy)]
    [('*', 'condition')]
    """
    columns = checked("columns", columns, dict[str, str])
    drawn: dict[str, list[Roi]] = {}
    for roi in saved_rois(study):
        drawn.setdefault(name_key(roi.name), []).append(roi)
    if not drawn:
        raise GazediffError("There are no shapes to fill. Draw the slots first, or add a file of them.")
    contents, roles = {}, {}
    for name, column in ((name.strip(), column.strip().lower()) for name, column in columns.items()):
        require_trial_column(study, column, f"'{name[:80]}'")
        has_slots_for_values = bool({*map(name_key, study.levels(column))} & drawn.keys())
        if name_key(name) in drawn and not has_slots_for_values:
            contents[name_key(name)] = SlotContents(column)
        else:
            _require_role(study, name, column, drawn, has_slots_for_values)
            roles[name] = column
    if otherwise and not roles:
        raise GazediffError(f"'{otherwise[:80]}' is for the slots that no role is in, and no role is given.")
    contents |= _with_roles(study, drawn, roles, otherwise.strip())
    added = [
        replace(roi, contents=str(own))
        for key, own in contents.items()
        for roi in _everywhere(study, drawn[key])
    ]
    return edit_rois(study, RoiEdit(tuple(roi for key in contents for roi in drawn[key]), tuple(added)))


def _require_role(
    study: Study, name: str, column: str, drawn: Mapping[str, Sequence[Roi]], has_slots_for_values: bool
) -> None:
    if not has_slots_for_values:
        raise GazediffError(
            f"No shape is named '{name[:80]}', or after a value of '{column}' ({listed(study.levels(column))}). "
            f"The shapes are {listed(own[0].name for own in drawn.values())}."
        )
    if not name or name_key(name) in drawn:
        raise GazediffError(
            f"'{column}' names the slot that something is in. Give it a name for that thing, such as 'target', "
            "which no shape has."
        )


def _with_roles(
    study: Study, drawn: Mapping[str, Sequence[Roi]], roles: Mapping[str, str], otherwise: str
) -> dict[str, SlotContents]:
    """The contents of each slot that a role's column names. Roles that such a slot has already are kept."""
    if marked := [name for name in (*roles, otherwise) if {*name} & {*"=;"}]:
        raise GazediffError(f"A role's name cannot have '=' or ';' in it, as {listed(marked)} has.")
    named = {name_key(value) for column in roles.values() for value in study.levels(column)} & drawn.keys()
    before = {key: SlotContents.of(own[0]) for key, own in drawn.items() if own[0].contents}
    earlier = [own for key, own in before.items() if key in named and own.roles]
    all_roles = {role: column for each in earlier for role, column in each.roles} | dict(roles)
    otherwise = otherwise or next((each.otherwise for each in earlier), "")
    contents = SlotContents(roles=tuple(all_roles.items()), otherwise=otherwise)
    return {key: contents for key in drawn if key in named or before.get(key) in earlier}


def _everywhere(study: Study, shapes: Sequence[Roi]) -> Sequence[Roi]:
    """Extend a slot's shapes to every image. Shapes that were drawn differently on several images stay as they are."""
    by_image: dict[str, list[Roi]] = {}
    for roi in shapes:
        by_image.setdefault(roi.stimulus, []).append(replace(roi, stimulus=EVERY_IMAGE))
    layouts = {tuple(own) for own in by_image.values()}
    if EVERY_IMAGE in by_image or len(layouts) > 1:
        return shapes
    if len({(each.width_px, each.height_px) for each in study.stimuli.values()}) == 1:
        return layouts.pop()
    return copied_to(study, shapes) if len(by_image) == 1 else shapes


def empty_slots(study: Study, names: Sequence[str]) -> RoiEdit:
    """Undo `fill_slots`, so that the shapes are measured under their own names again.

    Parameters
    ----------
    study
        The study.
    names
        The slots' names.

    Returns
    -------
    RoiEdit
        The slots that were `removed`, and the plain ROIs that were `added` in their place.

    Examples
    --------
    >>> copy = save_study(study, "copy", [Roi("street", "left", Rectangle(100, 150, 100, 150))])
    >>> _ = fill_slots(copy, {"left": "condition"})
    >>> empty_slots(copy, ["left"]).added[0].contents
    ''
    """
    slots = _named(study, names)
    return edit_rois(study, RoiEdit(slots, tuple(replace(roi, contents="") for roi in slots)))


def remove_rois(study: Study, names: Sequence[str]) -> RoiEdit:
    """Delete every saved shape that has one of these names, and any examples that it was found from.

    Parameters
    ----------
    study
        The study.
    names
        The ROIs' names.

    Returns
    -------
    RoiEdit
        The ROIs that were `removed`.

    Examples
    --------
    >>> len(remove_rois(save_study(study, "copy"), ["other"]).removed)
    4
    """
    names = checked("names", names, tuple[str, ...])
    drawn = {name_key(roi.name) for roi in saved_rois(study)}
    only_examples = {name_key(each.name) for each in saved_searches(study)} - drawn
    shapes = _named(study, [name for name in names if name_key(name) not in only_examples])
    edit = edit_rois(study, RoiEdit(removed=shapes))
    forget_searches(study, names)
    return edit


def _named(study: Study, names: Sequence[str]) -> tuple[Roi, ...]:
    saved, wanted = saved_rois(study), {*map(name_key, checked("names", names, tuple[str, ...]))}
    known = {name_key(roi.name): roi.name for roi in saved}
    if unknown := [name for name in names if name_key(name) not in known]:
        raise GazediffError(
            f"No shape is named {listed(unknown)}. The names are {listed(known.values()) or 'none'}."
        )
    return tuple(roi for roi in saved if name_key(roi.name) in wanted)


def slot_notes(study: Study) -> list[str]:
    """Notes on what the saved slots hold, and on anything in that which may surprise the user."""
    slots = [roi for roi in standing_rois(study) if roi.contents]
    if not slots:
        return []
    displays, display = displays_of(study, by_role(study, slots))
    roles = dict.fromkeys(name for each in displays for name in each.shapes)
    notes = [
        f"The slots hold {listed(roles)}, on {int((display >= 0).sum()):,} of {counted(len(display), 'trial')}."
    ]
    slot_names = {roi.name for roi in slots}
    for role, column in dict.fromkeys(pair for roi in slots for pair in SlotContents.of(roi).roles):
        if stray := [
            value for value in study.levels(column) if not any(names_slot(value, name) for name in slot_names)
        ]:
            notes.append(
                f"No slot is named {listed(stray)}, so trials with that in '{column}' have no '{role}'."
            )
    if len({(roi.stimulus, roi.name) for roi in slots}) == len(set(slots)):  # Each slot is one shape.
        shared = dict.fromkeys(name for each in displays for name, own in each.shapes.items() if len(own) > 1)
        if shared:
            notes.append(
                f"Where several slots of a trial hold {listed(shared)}, they are measured as one ROI."
            )
    return notes
