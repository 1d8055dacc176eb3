# One run of the paper's Table 1 with R's C50. Prints the seconds that it took, without start-up.
library(C50)
set.seed(0)
start <- Sys.time()
for (name in c("haberman", "ionosphere", "pima", "sonar", "wdbc")) {
  table <- read.csv(file.path(commandArgs(TRUE)[1], paste0(name, ".csv")))
  X <- table[-ncol(table)]
  y <- as.integer(factor(table[[ncol(table)]]))
  fold <- integer(length(y))
  fold[order(y, runif(length(y)))] <- seq_along(y) %% 10
  for (held in 0:9) {
    train <- X[fold != held, ]
    classes <- y[fold != held]
    learn <- function(labels) for (trials in c(1, 10)) {
      predict(C5.0(train, factor(labels), trials = trials), X[fold == held, ], type = "prob")
    }
    learn(classes)
    for (k in c(3, 5)) for (version in 1:5) {
      subclasses <- classes
      for (code in 1:2) {
        found <- kmeans(train[classes == code, ], k, iter.max = 100, algorithm = "Lloyd")
        subclasses[classes == code] <- k * code + found$cluster
      }
      learn(subclasses)
    }
  }
}
cat(as.numeric(Sys.time() - start, units = "secs"))
