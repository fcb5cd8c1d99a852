type: scoring
validation: custom interactive score
