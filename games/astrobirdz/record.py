"""The Astrobirdz keys of a record."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, StrictInt, model_validator

from games.astrobirdz.cards import Deck, parse_card
from games.astrobirdz.deck import (
    HOUSE_DECK,
    CardText,
    DeckForm,
    RuleForm,
    deck_from,
    deck_json,
    rule_from,
    rule_json,
)
from games.astrobirdz.rules import draw_occasion
from games.astrobirdz.state import HAND_SIZE, MAX_HANDS, MAX_PLAYERS, Deal, Hand, State, opening
from games.chance import Outcomes

_Hand = Annotated[list[CardText], Field(min_length=HAND_SIZE, max_length=HAND_SIZE)]


class _Deal(BaseModel):
    hands: list[_Hand] = Field(min_length=2, max_length=MAX_PLAYERS)
    turned: CardText
    rule: RuleForm

    def deal(self) -> Deal:
        hands = tuple(tuple(sorted(map(parse_card, hand))) for hand in self.hands)
        return Deal(hands, parse_card(self.turned), rule_from(self.rule))


class _Start(_Deal):
    chooser: StrictInt


class _LaterHand(_Deal):
    drawn: list[CardText] = []


class _Options(BaseModel):
    deck: DeckForm | None = None
    hands: StrictInt = Field(1, ge=1, le=MAX_HANDS)


class _Record(BaseModel):
    options: _Options = _Options()
    start: _Start
    drawn: list[CardText] = []
    later_hands: list[_LaterHand] = Field([], max_length=MAX_HANDS)

    def deck(self) -> Deck:
        return deck_from(self.options.deck) if self.options.deck else HOUSE_DECK

    @model_validator(mode="after")
    def _dealt_from_the_deck(self) -> Self:
        players = len(self.start.hands)
        if not 0 <= self.start.chooser < players:
            raise ValueError(f"start.chooser: must be a seat from 0 to {players - 1}")
        if len(self.later_hands) != self.options.hands - 1:
            raise ValueError("later_hands: must have one entry for each hand after the first")
        deck = Counter(str(card) for card, _ in self.deck())
        later = {f"later_hands.{index}": deal for index, deal in enumerate(self.later_hands)}
        deals: dict[str, _Deal] = {"start": self.start, **later}
        for field, deal in deals.items():
            if len(deal.hands) != players:
                raise ValueError(f"{field}.hands: must have {players} hands")
            dealt = Counter([deal.turned, *(card for hand in deal.hands for card in hand)])
            for card in dealt - deck:
                raise ValueError(f"{field}: {dealt[card]} × {card}, but the deck has {deck[card]}")
        return self


def read(record: Mapping[str, Any]) -> tuple[State, Outcomes]:
    parsed = _Record.model_validate(record)
    deals = (parsed.start.deal(), *(hand.deal() for hand in parsed.later_hands))
    draws = enumerate([parsed.drawn, *(hand.drawn for hand in parsed.later_hands)], 1)
    recorded = {draw_occasion(number): tuple(map(parse_card, drawn)) for number, drawn in draws}
    return opening(parsed.deck(), deals, parsed.start.chooser), recorded


def _texts(hands: tuple[Hand, ...]) -> list[list[str]]:
    return [[str(card) for card in hand] for hand in hands]


def write(start: State, outcomes: Outcomes) -> dict[str, Any]:
    first, *later = (
        {
            "hands": _texts(deal.hands),
            "turned": str(deal.turned),
            "rule": rule_json(deal.rule),
            "drawn": [str(card) for card in sorted(outcomes.get(draw_occasion(number), ()))],
        }
        for number, deal in enumerate(start.deals, 1)
    )
    drawn = first.pop("drawn")
    options: dict[str, Any] = {} if start.deck == HOUSE_DECK else {"deck": deck_json(start.deck)}
    record = {"options": options, "start": {**first, "chooser": start.chooser}, "drawn": drawn}
    if later:
        options["hands"] = len(start.deals)
        return {**record, "later_hands": later}
    return record


def position(state: State) -> dict[str, Any]:
    return {
        "hands": _texts(state.hands),
        "led": str(state.trick[0]) if state.trick else None,
        "tricks": list(state.tricks),
        "scores": list(state.scores),
    }
