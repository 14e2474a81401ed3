;; JSON, under the names of both clojure.data.json and cheshire.core.
(ns json)

(defn parse
  "The data in a JSON string. Keys stay strings unless key-fn is given; true stands for keyword."
  ([s] (parse s nil))
  ([s key-fn] (when s (parse* s (if (true? key-fn) keyword (or key-fn nil))))))

(defn- map-entries [x key-fn value-fn]
  (walk/prewalk #(if (map? %) (into {} (for [[k v] %] [(key-fn k) (value-fn k v)])) %) x))

(defn read-str
  "The data in a JSON string. Options: :key-fn, and :value-fn of a key and a value."
  [s & {:keys [key-fn value-fn]}]
  (cond-> (parse* s key-fn) value-fn (map-entries identity value-fn)))

(defn write-str
  "x as JSON. Options: :key-fn, :value-fn of a key and a value, and :indent or :pretty."
  [x & {:keys [key-fn value-fn indent pretty]}]
  (write* (if (or key-fn value-fn) (map-entries x (or key-fn identity) (or value-fn (fn [_ v] v))) x)
          (or indent pretty)))

(def parse-string "The same as json/parse." parse)
(def decode "The same as json/parse." parse)
(def generate-string "The same as json/write-str." write-str)
(def encode "The same as json/write-str." write-str)
(def stringify "The same as json/write-str." write-str)
