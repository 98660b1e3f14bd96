# The shipped recogniser. `corpus` is the research data that docs/train.md describes.
model: crnn
corpus: ../shared/data
data:
  - weight: 90
    generate: &lines
      glyphs: {$corpus/copiale/glyphs: 0.54, pen: 0.38, $corpus/copiale/CopialeV2.ttf: 0.08}
      texts: {$corpus/copiale/text/train.jsonl: 0.3, $corpus/corpora/de: 0.35, random: 0.35}
      split: train
      length: [10, 22]
      word_gaps: 0.08
      foreign: 0.06
  - weight: 3
    generate: {<<: *lines, length: [1, 6]}
  - weight: 3
    generate: {<<: *lines, length: [35, 56]}
  - weight: 3
    generate: {<<: *lines, preset: paper, glyphs: $corpus/copiale/CopialeV2.ttf, length: [12, 30], foreign: 0}
  - weight: 1
    dataset: $corpus/copiale/lines/train
    augment: 0.95
steps: 12000
eval_steps: 2000
