(defn total [n]
  (->> (range n) (map #(* % 3)) (filter #(zero? (mod % 2))) (map inc) (reduce +)))

(println (reduce + (map total (repeat 20 100000))))
