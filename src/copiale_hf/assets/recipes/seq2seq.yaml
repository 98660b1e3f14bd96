# A compact decrypter from the built-in key and language model; it needs no files.
model: seq2seq
data:
  - generate: {texts: {de: 0.8, random: 0.2}, length: [4, 40]}
batch_size: 32
learning_rate: 0.005
steps: 1500
