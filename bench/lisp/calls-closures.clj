(defn adder [n] (fn [x] (+ x n)))
(defn twice [f x] (f (f x)))

(println (loop [i 0 total 0]
           (if (< i 1500000) (recur (inc i) (twice (adder i) total)) total)))
