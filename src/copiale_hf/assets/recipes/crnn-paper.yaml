# The published settings for the recogniser. An epoch is one pass over 92,000 lines: `eval_steps` steps.
# The paper gives no patience for early stopping; ours lets the learning rate fall once first.
model: crnn
preset: paper
corpus: ../shared/data
data:
  - generate: {preset: paper, glyphs: $corpus/copiale/CopialeV2.ttf, texts: $corpus/corpora/de, split: train}
    lines: 92000
validation_lines: 11500
optimizer: adamw
schedule: plateau
max_grad_norm: 1.0
patience: 12
learning_rate: 0.0003
weight_decay: 0.00001
batch_size: 8
eval_steps: 11500
steps: 1150000  # 100 epochs
output: runs/crnn-paper
