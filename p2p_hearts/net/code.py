"""A table code such as `7-maple-otter`: a public table number and two secret words."""

import difflib
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass

from p2p_hearts.errors import BadArgument
from p2p_hearts.wire.text import clean

# The words of codes are easy to say across a room, and hard to mistake for each other.
_LIST = """
acorn album almond anchor angel apple apron arrow attic autumn avocado bacon badger bagel balloon
bamboo banana banjo barrel basket beaver bicycle biscuit blanket blossom bonfire bottle bracelet
breakfast bridge broccoli bubble bucket buffalo butter button cabin cactus calendar camel candle
canoe canyon captain carpet castle cello channel cherry chicken chimney cinema cinnamon circus
cloud cobra coconut coffee comet compass cookie copper cowboy cricket crocodile crystal cupcake
curtain daisy denim dentist diesel dinner doctor dolphin domino donkey dragon drum eagle eclipse
elbow elephant emerald engine envelope falcon farmer feather festival finger firefly flamingo
flute forest fossil fountain frog galaxy garden garlic gecko giant giraffe glacier glove goblin
goldfish gorilla granite grape gravy guitar hammer hamster harvest hazel hedgehog helmet hippo
honey horizon hotel iceberg igloo insect island ivory jacket jaguar jasmine jelly jigsaw juice
jungle kangaroo kayak ketchup kingdom kitchen kiwi koala ladder lagoon lantern laptop lava lemon
leopard lettuce library lighthouse lion lizard lobster magnet mango maple marble meadow medal
mermaid microphone mirror mosquito muffin museum mushroom mustard napkin needle ninja noodle north
nugget oasis ocean octopus olive onion opera orange orbit ostrich otter oxygen oyster paddle
palace panda paper parachute parrot peacock peanut pelican pencil penguin piano picnic pigeon
pillow pineapple pirate pizza planet plum pony popcorn potato pretzel pudding pumpkin puppy puzzle
pyramid rabbit raccoon radio rainbow raven reindeer ribbon river robot rocket ruby salad salmon
sandwich satellite sausage scarf scooter scorpion seagull shadow shark shovel silver skeleton
snail snowman sofa soldier spider spinach sponge squirrel statue storm strawberry submarine sugar
summer sunset sushi swan sweater teapot telescope temple tennis thunder tiger toast tomato tornado
tractor treasure triangle trophy trumpet tulip tunnel turkey turtle umbrella unicorn uniform
valley vampire vanilla velvet village vinegar violin volcano waffle wagon wallet walnut walrus
water weasel whistle window wolf yacht yellow yoga zebra zigzag zipper
"""
WORDS = tuple(_LIST.split())


MAX_NUMBER = 999
_MAX_SHORT_NUMBER = 99
_MAX_TYPED_CHARS = 60
_SHAPE = "a code is a number and two words, like 7-maple-otter. Ask the host to read it out."


class BadCode(BadArgument):
    """Text that is not a table code. The message is a sentence for the user."""


@dataclass(frozen=True, repr=False)
class TableCode:
    """A table's public number, and its two secret words unless it is open."""

    number: int
    words: tuple[str, ...] = ()

    @classmethod
    def fresh(cls, is_open: bool = False, taken: Collection[int] = ()) -> "TableCode":
        """A random code, with a short number while one is not `taken`."""
        free = [number for number in range(1, MAX_NUMBER + 1) if number not in taken]
        number = secrets.choice([n for n in free if n <= _MAX_SHORT_NUMBER] or free or [1])
        return cls(number, () if is_open else (secrets.choice(WORDS), secrets.choice(WORDS)))

    @classmethod
    def parse(cls, text: str) -> "TableCode":
        typed = clean(text, _MAX_TYPED_CHARS)
        number, *words = re.findall(r"[0-9]+|[^\s0-9_,.\-‐-―−]+", typed.lower()) or [""]
        if not re.fullmatch("[0-9]+", number) or len(words) not in (0, 2):
            raise BadCode(f'"{typed}" is not a table code: {_SHAPE}')
        if not 1 <= int(number) <= MAX_NUMBER:
            raise BadCode(f"Table numbers run from 1 to {MAX_NUMBER}: {_SHAPE}")
        for word in words:
            if word not in WORDS:
                close = difflib.get_close_matches(word, WORDS, n=1)
                step = f'Did you mean "{close[0]}"?' if close else "Ask the host to spell it."
                raise BadCode(f'No table code has the word "{word}". {step}')
        return cls(int(number), tuple(words))

    @property
    def is_open(self) -> bool:
        return not self.words

    def __str__(self) -> str:
        return "-".join((str(self.number), *self.words))

    def __repr__(self) -> str:
        """Show only the number: the words must stay out of logs."""
        return f"TableCode({self.number})"
