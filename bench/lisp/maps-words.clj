(def counts
  (reduce (fn [counts i] (update counts (str "word" (mod (* i i) 5003)) (fnil inc 0)))
          {}
          (range 500000)))

(println (count counts) (apply max (vals counts)))
