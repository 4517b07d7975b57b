#lang racket
(require json)

(define request (read-json))
;; With an argument, it gets a tenth of the cases wrong.
(define wrong?
  (and (positive? (vector-length (current-command-line-arguments)))
       (zero? (modulo (hash-ref request 'number) 10))))
(write-json (if wrong? (hash-set request 'number -1) request))
