;; Printing and regular expressions.

(def ^:dynamic *out* "Where printing goes: standard output, or a StringWriter." :standard-output)
(def ^:dynamic *err* "Standard error, for (binding [*out* *err*] ...). In a reply it is part of out." :standard-error)
(def ^:dynamic *print-length* "How many items of a collection are printed; nil for all." nil)
(def ^:dynamic *print-level* "How many levels of nesting are printed; nil for all." nil)
(def ^:dynamic *print-namespace-maps* "Whether {:a/b 1} is printed as #:a{:b 1}." nil)
(def ^:dynamic *print-meta* "Whether metadata is printed too." nil)
(def ^:dynamic *print-readably* "Whether pr quotes strings and characters." true)
(def ^:dynamic *flush-on-newline* "Accepted, and has no effect." true)
(def ^:dynamic *read-eval* "Accepted, and has no effect: the reader never evaluates." false)

(defn newline "Prints a line break." [] (println))
(defn flush "nil, since nothing is held back." [] nil)
(defn printf "Prints what format gives." [fmt & args] (print (apply format fmt args)))
(defn prn-str "What prn would print." [& xs] (str (apply pr-str xs) "\n"))
(defn println-str "What println would print." [& xs] (str (apply print-str xs) "\n"))

(defmacro with-out-str
  "What body prints, as a string."
  [& body]
  `(let [text# (string-builder)]
     (binding [*out* text#] ~@body)
     (str text#)))

(def print-method
  "A multimethod of an object and a writer. Add a method to change how a record or type is printed."
  (doto (multimethod "print-method" (fn [x _] (type x)) {})
    (defmethod :default [x writer] (.write writer (pr-str x)))))

(defn- printed-by-method [x]
  (when-not (identical? (get-method print-method (type x)) (:default (methods print-method)))
    (let [writer (string-builder)]
      (print-method x writer)
      (str writer))))

(def char-escape-string "A map from characters to their escapes within a string."
  {\newline "\\n" \tab "\\t" \return "\\r" \" "\\\"" \\ "\\\\" \formfeed "\\f" \backspace "\\b"})

(def char-name-string "A map from characters to their names."
  {\newline "newline" \tab "tab" \space "space" \backspace "backspace" \formfeed "formfeed" \return "return"})

(def ^:private Matcher (make-class "java.util.regex.Matcher" [] []))

;; An empty first alternative matches at once, and leaves every group unset.
(defn- group-count [re]
  (let [match (re-find* (re-pattern (str "|" re)) "")] (if (vector? match) (dec (count match)) 0)))

(defn- group-number [re [_ _ spans] group]
  (let [n (if (string? group) (re-group-number re group) group)]
    (cond (nil? n) (throw (IllegalArgumentException. (str "No group with name <" group ">")))
          (< -1 (* 2 n) (count spans)) n
          :else (throw (IndexOutOfBoundsException. (str "No group " n))))))

(defn re-matcher
  "Something that gives the successive matches of re in s to re-find. nth gives a group of the last."
  [re s]
  (re-find* re (subs s 0 0)) ; Refuses what is no pattern or no string now, and not at the first search.
  (let [from (volatile! 0)
        found (volatile! nil)
        keep! (fn [hit] (when hit (vreset! from (hit 1))) (some? (vreset! found hit)))
        hit (fn [] (or @found (throw (IllegalStateException. "No match found"))))
        group (fn [g] (let [n (group-number re (hit) g) match ((hit) 0)] (if (vector? match) (match n) match)))
        edge (fn [side g] (index-of-byte s (((hit) 2) (+ side (* 2 (group-number re (hit) g))))))]
    (reify* Matcher {:find (fn ([_] (keep! (re-search re s @from false)))
                             ([_ index]
                              (when-not (<= 0 index (count s)) (throw (IndexOutOfBoundsException. "Illegal start index")))
                              (keep! (re-search re s (vreset! from (byte-of-index s index)) false))))
                     :matches (fn [_] (keep! (re-search re s 0 true)))
                     :lookingAt (fn [_] (keep! (let [near (re-search re s 0 false)] (when (= 0 (get-in near [2 0])) near))))
                     :reset (fn [this] (vreset! from 0) (vreset! found nil) this)
                     :pattern (fn [_] re)
                     :groups (fn [_] ((hit) 0))
                     :groupCount (fn [_] (group-count re))
                     :group (fn ([_] (group 0)) ([_ g] (group g)))
                     :start (fn ([_] (edge 0 0)) ([_ g] (edge 0 g)))
                     :end (fn ([_] (edge 1 0)) ([_ g] (edge 1 g)))
                     :nth (fn ([_ n] (group n))
                            ([_ n not-found] (if (<= 0 n (group-count re)) (group n) not-found)))})))

(defn re-groups "The matcher's last match, as re-find gives it." [matcher] (.groups matcher))

(defn re-find
  "The first match of re in s, or a matcher's next; nil if none. With groups, a vector of the match and the groups."
  ([re s] (re-find* re s))
  ([matcher] (when (.find matcher) (re-groups matcher))))

(defn spit
  "Writes the text of content to a file, or adds it with :append true. Unlike file/write, throws on failure."
  [path content & {:keys [append]}]
  (effect (if append "file/append" "file/write") {:path (str path) :text (str content)})
  nil)

;; Asks the outside, and throws if it refuses.
(defn- effect [operation arguments]
  (let [{:keys [ok error type]} (perform operation arguments)]
    (cond (nil? error) ok
          (= type :file/not-found) (throw (FileNotFoundException. error {:type type}))
          (= (namespace type) "file") (throw (IOException. error {:type type}))
          :else (throw (ex-info error {:type type})))))
