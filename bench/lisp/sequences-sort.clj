(def numbers
  (loop [items [] seed 1]
    (if (< (count items) 300000)
      (recur (conj items seed) (mod (* seed 48271) 2147483647))
      items)))

(println (reduce + (take-nth 1000 (sort numbers))))
