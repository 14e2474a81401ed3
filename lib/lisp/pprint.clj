;; Printing data for people.
(ns clojure.pprint)

(def ^:dynamic *print-right-margin* "The width within which pprint tries to stay." 72)

(defn- margin [column] (apply str "\n" (repeat column " ")))

(defn- entry-layout [[k v] column]
  (let [flat (str (pr-str k) " " (pr-str v))]
    (if (<= (+ column (count flat)) *print-right-margin*)
      flat
      (str (layout k column) (margin column) (layout v column)))))

(defn- layout [x column]
  (let [flat (if (record? x) (pr-str (into {} x)) (pr-str x))]
    (cond (or (not (coll? x)) (<= (+ column (count flat)) *print-right-margin*)) flat
          (map? x) (str "{" (str/join (str "," (margin (inc column))) (map #(entry-layout % (inc column)) x)) "}")
          :else (let [[open close] (cond (vector? x) ["[" "]"] (set? x) ["#{" "}"] :else ["(" ")"])
                      inner (+ column (count open))]
                  (str open (str/join (margin inner) (map #(layout % inner) x)) close)))))

(defn pprint
  "Prints x readably, breaking what does not fit on a line."
  ([x] (println (layout x 0)))
  ([x writer] (binding [*out* writer] (pprint x))))

(defn print-table
  "Prints maps as a table, with a column for each of ks or for each key of the first row."
  ([rows] (print-table (keys (first rows)) rows))
  ([ks rows]
   (when (seq rows)
     (let [widths (for [k ks] (apply max 1 (count (str k)) (map #(count (str (get % k))) rows)))
           line (fn [cells] (str "| " (str/join " | " (map #(format (str "%" %1 "s") (str %2)) widths cells)) " |"))]
       (println)
       (println (line ks))
       (println (str "|-" (str/join "-+-" (map #(apply str (repeat % "-")) widths)) "-|"))
       (doseq [row rows] (println (line (map #(get row %) ks))))))))
