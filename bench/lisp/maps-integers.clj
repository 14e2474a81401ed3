(def squares (into {} (map (fn [i] [(* i 7919) (* i i)]) (range 100000))))

(println (loop [i 0 total 0]
           (if (< i 2000000)
             (recur (inc i) (+ total (get squares (* (mod i 150000) 7919) 0)))
             total)))
