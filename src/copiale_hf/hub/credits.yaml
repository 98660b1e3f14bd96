# What a card says of each source that a recipe may name. `$corpus` is the folder of research data.
$corpus/copiale/glyphs:
  content: 778 crops of real Copiale symbols, in 78 classes
  credit: the DECRYPT project (Souibgui et al., HTRbyMatching), through mheder/transcripttool
  terms: MIT and Apache-2.0
$corpus/copiale/lines/train:
  content: 8 real lines with their labels
  credit: the DECRYPT project, through mheder/transcripttool
  terms: MIT and Apache-2.0
$corpus/copiale/CopialeV2.ttf:
  content: a font of the cipher's symbols
  credit: Kevin Knight, through marinocom/Direct-Image-Decryption-Copiale
  terms: © Kevin Knight 2011; no licence stated
$corpus/copiale/text/train.jsonl: &transcription
  content: 1,249 lines of the manuscript's transcription and plaintext
  credit: >-
    transcription by Knight, Megyesi and Schaefer (2011), through doranchak/zodiac-killer-ciphers; plaintext and splits
    from leitro/Decipher-from-Pixels-Copiale (Kang et al. 2026)
  terms: none stated for the transcription; MIT for the plaintext
$corpus/copiale/text/validation.jsonl:
  <<: *transcription
  content: 175 other lines of the transcription and plaintext
$corpus/corpora/de:
  content: Goethe, Kant, Stifter and the Luther Bible
  credit: as collected in marinocom/Direct-Image-Decryption-Copiale
  terms: public domain
copiale:
  content: the Copiale key, as a model-labelled table checked against the published plaintext
  credit: the decipherment by Knight, Megyesi and Schaefer (2011)
  terms: the table is Apache-2.0
pen: &own
  content: symbols drawn from pen strokes
  credit: copiale-hf
  terms: Apache-2.0
random:
  <<: *own
  content: random sequences of symbols
de: &made-up
  <<: *own
  content: text made up by a character model of public-domain works
en: *made-up
es: *made-up
fr: *made-up
it: *made-up
la: *made-up
copiale-crnn: &model
  content: a shipped model, as a start or as a source of reading mistakes
  credit: copiale-hf
  terms: Apache-2.0; its card gives the terms of its training data
copiale-seq2seq: *model
copiale-did: *model
