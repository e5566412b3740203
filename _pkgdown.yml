template:
  bootstrap: 5

news:
  cran_dates: false

reference:
  - title: The package
    contents:
      - myPerceptron-package
  - title: Plain weight vectors
    contents:
      - starts_with("myPerceptron.")
  - title: Models
    contents:
      - perceptron
      - perceptron_input
      - bag_of_words
      - starts_with("rule_")
      - starts_with("kernel_")
      - predict.perceptron
      - summary.perceptron
      - held_out
      - update.perceptron
      - perceptron_parts
      - model.matrix.perceptron
      - perceptron_tidiers
  - title: Explaining and deploying
    contents:
      - var_imp.perceptron
      - contributions
      - perceptron_sql
      - perceptron_butcher
  - title: Teaching
    contents:
      - textbook_perceptron
      - training_steps
      - plot.perceptron
      - replay
      - separability
      - plot.perceptron_separability
  - title: Large data
    contents:
      - partial_fit
      - perceptron_stream
      - perceptron_mix
      - ends_with("_chunks")
  - title: tidymodels and caret
    contents:
      - perceptron_model
      - perceptron_caret

articles:
  - title: Articles
    navbar: ~
    contents: [myPerceptron, myPerceptron-ja, teaching, teaching-ja, real-data, text, large-data, speed]
