"""Deck files, and the forms that cards and rules take in them and in records."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from games.astrobirdz.bounded_toml import read_toml
from games.astrobirdz.cards import MAX_NUMBER, Deck, Printed, Rule, parse_card
from games.errors import MAX_FILE_BYTES, DeckError, name_field

MIN_CARDS, MAX_CARDS, MAX_COLOURS = 11, 200, 8

CardText = Annotated[str, AfterValidator(lambda text: str(parse_card(text)))]


class _RuleForm(BaseModel):
    model_config = ConfigDict(strict=True)

    points: int = Field(ge=0, le=99)


class _NumberRule(_RuleForm):
    kind: Literal["number"]
    numbers: list[Annotated[int, Field(ge=0, le=MAX_NUMBER)]] = Field(min_length=1, max_length=20)


class _ColourRule(_RuleForm):
    kind: Literal["colour"]
    colour: Annotated[str, Field(pattern=r"^[A-Za-z]{1,12}$"), AfterValidator(str.lower)]


class _ParityRule(_RuleForm):
    kind: Literal["parity"]
    parity: Literal["even", "odd"]


RuleForm = Annotated[_NumberRule | _ColourRule | _ParityRule, Field(discriminator="kind")]


def rule_from(form: RuleForm) -> Rule:
    fields = form.model_dump()
    return Rule(**{**fields, "numbers": tuple(fields.get("numbers", ()))})


def rule_json(rule: Rule) -> dict[str, Any]:
    key = "numbers" if rule.kind == "number" else rule.kind
    value = list(rule.numbers) if rule.kind == "number" else getattr(rule, key)
    return {"kind": rule.kind, key: value, "points": rule.points}


class _PrintedForm(BaseModel):
    card: CardText
    rule: RuleForm


def _few_colours(cards: list[_PrintedForm]) -> list[_PrintedForm]:
    if len({parse_card(form.card).colour for form in cards}) > MAX_COLOURS:
        raise ValueError(f"a deck has at most {MAX_COLOURS} colours")
    return cards


DeckForm = Annotated[
    list[_PrintedForm],
    Field(min_length=MIN_CARDS, max_length=MAX_CARDS),
    AfterValidator(_few_colours),
]


def deck_from(forms: DeckForm) -> Deck:
    return tuple(Printed(parse_card(form.card), rule_from(form.rule)) for form in forms)


def deck_json(deck: Deck) -> list[dict[str, Any]]:
    return [{"card": str(card), "rule": rule_json(rule)} for card, rule in deck]


class _DeckFile(BaseModel):
    cards: DeckForm


def _parse_deck(text: str) -> Deck:
    deck = deck_from(_DeckFile.model_validate(read_toml(text)).cards)
    colours = {card.colour for card, _ in deck}
    for index, (card, rule) in enumerate(deck):
        if rule.colour is not None and rule.colour not in colours:
            raise DeckError(f"cards.{index}.rule.colour: {card} names a colour that no card has")
    return deck


def load_deck(path: Path) -> Deck:
    """Read a deck file, or raise DeckError naming the file and the field."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise DeckError("the file is over 1 MB")
        return _parse_deck(content.decode("utf-8-sig"))
    except ValidationError as error:
        cause = name_field(error)
    except UnicodeDecodeError:
        cause = "the file is not UTF-8 text"
    except RecursionError:
        cause = "the file is nested too deeply"
    except OSError as error:
        cause = str(error.strerror)
    except ValueError as error:
        cause = str(error)
    raise DeckError(f"{path}: {cause}")


HOUSE_DECK = _parse_deck((files("data") / "house_deck.toml").read_text("utf-8"))
