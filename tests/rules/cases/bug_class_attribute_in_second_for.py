# python: 3.12
class Deck:
    suits = "SH"
    ranks = "AKQ"
    cards = [
        rank + suit
        for suit in suits
        for rank in ranks  # want: error class-variable-not-visible
    ]


print(Deck.cards)
