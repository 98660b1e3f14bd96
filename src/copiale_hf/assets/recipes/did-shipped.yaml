# The shipped direct model. `corpus` is the research data that docs/train.md describes.
model: did
init: copiale-crnn
corpus: ../shared/data
data:
  - weight: 82
    generate: &lines
      glyphs: {$corpus/copiale/glyphs: 0.54, pen: 0.38, $corpus/copiale/CopialeV2.ttf: 0.08}
      texts: {$corpus/copiale/text/train.jsonl: 0.3, $corpus/corpora/de: 0.52, random: 0.18}
      split: train
      length: [10, 26]
      word_gaps: 0.08
      foreign: 0.08
  - weight: 3
    generate: {<<: *lines, length: [1, 6]}
  - weight: 6
    generate: {<<: *lines, length: [35, 80]}
  - weight: 3
    generate: {<<: *lines, preset: paper, glyphs: $corpus/copiale/CopialeV2.ttf, length: [12, 30], foreign: 0}
  - weight: 4
    generate: {<<: *lines, preset: clean}
  - weight: 1
    generate: {<<: *lines, length: [100, 180]}
    batch_size: 12
  - weight: 1
    dataset: $corpus/copiale/lines/train
    augment: 0.95
learning_rate: 0.0015
steps: 7000
eval_steps: 500
