# The shipped decrypter. `corpus` is the research data that docs/train.md describes.
model: seq2seq
corpus: ../shared/data
mistakes_of: copiale-crnn
data:
  - weight: 9
    generate: &lines
      glyphs: {$corpus/copiale/glyphs: 0.54, pen: 0.38, $corpus/copiale/CopialeV2.ttf: 0.08}
      texts: {$corpus/copiale/text/train.jsonl: 0.25, $corpus/corpora/de: 0.65, random: 0.1}
      split: train
      length: [8, 36]
      foreign: 0.01
  - weight: 0.4
    generate: {<<: *lines, length: [1, 8]}
  - weight: 0.4
    generate: {<<: *lines, length: [40, 80]}
  - weight: 0.2
    dataset: $corpus/copiale/text/train.jsonl
validation: {dataset: $corpus/copiale/text/validation.jsonl}
batch_size: 32
learning_rate: 0.005
steps: 4000
eval_steps: 500
