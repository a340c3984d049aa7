"""The words of table codes: easy to say across a room, and hard to mistake for each other."""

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
