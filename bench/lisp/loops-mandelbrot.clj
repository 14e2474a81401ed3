(defn escape [cr ci]
  (loop [r 0.0 i 0.0 n 0]
    (if (and (< n 100) (<= (+ (* r r) (* i i)) 4.0))
      (recur (+ (- (* r r) (* i i)) cr) (+ (* 2.0 r i) ci) (inc n))
      n)))

(println (reduce + (for [y (range 400) x (range 400)]
                     (escape (- (/ x 160.0) 2.0) (- (/ y 160.0) 1.25)))))
