# The published settings for the direct model. An epoch is one pass over 92,000 lines: `eval_steps` steps.
# The paper gives no patience for early stopping; ours lets the learning rate fall once first.
model: did
preset: paper
corpus: ../shared/data
init: runs/crnn-paper
data:
  - generate: {preset: paper, glyphs: $corpus/copiale/CopialeV2.ttf, texts: $corpus/corpora/de, split: train}
    lines: 92000
validation_lines: 11500
optimizer: adamw
schedule: plateau
max_grad_norm: 1.0
patience: 12
learning_rate: 0.001
weight_decay: 0.0001
batch_size: 16
eval_steps: 5750
steps: 287500  # 50 epochs
output: runs/did-paper
