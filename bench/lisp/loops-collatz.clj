(defn steps [start]
  (loop [n start taken 0]
    (cond (= n 1) taken
          (even? n) (recur (quot n 2) (inc taken))
          :else (recur (inc (* 3 n)) (inc taken)))))

(println (loop [i 1 total 0]
           (if (< i 100000) (recur (inc i) (+ total (steps i))) total)))
