# A compact direct model on the shipped recogniser's encoder; it needs no files.
model: did
init: copiale-crnn
data:
  - generate: {texts: {de: 0.8, random: 0.2}, length: [8, 30], foreign: 0.05}
learning_rate: 0.0015
steps: 2000
