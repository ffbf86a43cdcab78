# python: 3.12
def labels(parcels):
    for parcel in parcels:
        if parcel.get("label") is None:
            label = "unlabelled"
        yield label  # want: warning possibly-unbound


list(labels([{"label": "fragile"}]))
