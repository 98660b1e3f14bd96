# A compact recogniser from the built-in glyphs and language model; it needs no files.
model: crnn
data:
  - generate: {texts: {de: 0.65, random: 0.35}, length: [8, 24], word_gaps: 0.08, foreign: 0.05}
steps: 3000
