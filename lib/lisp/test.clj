;; Tests. Their outcome is data: run-tests gives the counts and each failure, and prints nothing.
(ns clojure.test)

(def ^:dynamic ^:private *report* nil)
(def ^:dynamic *testing-vars* "The tests that are running, innermost first." ())
(def ^:dynamic *testing-contexts* "The descriptions given to testing, innermost first." ())
(def ^:dynamic *test-out* "Where a failure outside run-tests is printed; nil for *out*." nil)

(defmacro with-test-out
  "Evaluates body, printing to *test-out*."
  [& body]
  `(binding [*out* (or *test-out* *out*)] ~@body))

(def ^:private fixtures (atom {}))

(defn- failure-text [{:keys [type test line context message expected actual]}]
  (str "\n" (if (= type :fail) "FAIL" "ERROR") (when test (str " in " test)) (when line (str " (line " line ")"))
       (when context (str "\n" context)) (when message (str "\n" message))
       "\nexpected: " expected "\n  actual: " actual))

(defn- describe-failure [{:keys [type line message expected actual]}]
  (into {} (remove #(nil? (val %))
                   {:type type
                    :test (some-> (first *testing-vars*) symbol)
                    :line line
                    :context (some->> (seq *testing-contexts*) reverse (str/join " "))
                    :message message
                    :expected (pr-str expected)
                    :actual (if (instance? Throwable actual) (str actual) (pr-str actual))})))

(defn do-report
  "Counts an outcome, a map whose :type is :pass, :fail or :error. Outside run-tests, prints a failure."
  [{:keys [type] :as outcome}]
  (when *report* (swap! *report* update type (fnil inc 0)))
  (when (#{:fail :error} type)
    (if *report*
      (swap! *report* update :failures (fnil conj []) (describe-failure outcome))
      (with-test-out (println (failure-text (describe-failure outcome)))))))

(defn- judge [outcome passed? actual value]
  (do-report (assoc outcome :type (if passed? :pass :fail) :actual actual))
  value)

(defn- function-call? [form env]
  (when-let [v (and (seq? form) (symbol? (first form)) (resolve env (first form)))]
    (and (var? v) (not (:macro (meta v))))))

;; A qualified name, as syntax-quote makes, counts only if it is nobody's own.
(defn- assertion-name [head env]
  (when (and (symbol? head) (not (and (namespace head) (resolve env head))))
    (name head)))

(defn- assertion [form outcome env]
  (let [[head a & more] (when (seq? form) form)]
    (case (assertion-name head env)
      "thrown?" `(try ~@more (judge ~outcome false nil nil) (catch ~a e# (judge ~outcome true e# e#)))
      "thrown-with-msg?" `(try ~@(rest more) (judge ~outcome false nil nil)
                               (catch ~a e# (judge ~outcome (re-find ~(first more) (str (ex-message e#))) e# e#)))
      (if (function-call? form env)
        `(let [args# (list ~@(rest form)) value# (apply ~head args#)]
           (judge ~outcome value# (list '~'not (cons '~head args#)) value#))
        `(let [value# ~form] (judge ~outcome value# value# value#))))))

(defmacro is
  "Asserts that form is true, and gives its value. Also takes (thrown? Class body) and (thrown-with-msg? Class re
  body)."
  ([form] (placed-like &form `(is ~form nil)))
  ([form message]
   (let [outcome (gensym "outcome")]
     `(let [~outcome {:expected '~form :message ~message :line ~(or (form-line form) (form-line &form))}]
        (try ~(assertion form outcome &env)
             (catch Throwable e# (do-report (assoc ~outcome :type :error :actual e#)) nil))))))

(defmacro are
  "Asserts form for each group of args, put in place of names: (are [x y] (= x y) 2 (+ 1 1) 4 (* 2 2))."
  [names form & args]
  (when-not (if (empty? names) (empty? args) (zero? (mod (count args) (count names))))
    (throw (IllegalArgumentException. "The number of args doesn't match are's names")))
  `(do ~@(for [group (partition (max 1 (count names)) args)]
           (placed-like &form `(is ~(walk/postwalk-replace (zipmap names group) form))))))

(defmacro testing
  "Describes the assertions in body, for their failures."
  [description & body]
  `(binding [*testing-contexts* (conj *testing-contexts* ~description)] ~@body))

(def ^:private tests-defined (atom 0))
(defn- next-test-number [] (swap! tests-defined inc))

(defmacro deftest
  "Defines a test, for run-tests."
  [name & body]
  `(def ~(vary-meta name assoc :test `(fn [] ~@body) ::order `(next-test-number))
     (fn [] (test-var (var ~name)))))

(defmacro deftest-
  "Like deftest, with a private var."
  [name & body]
  `(deftest ~(vary-meta name assoc :private true) ~@body))

(defmacro with-test
  "Makes body the test of the var that definition gives."
  [definition & body]
  `(doto ~definition (alter-meta! assoc :test (fn [] ~@body))))

(defn test-var
  "Runs the test of a var, without fixtures."
  [v]
  (when-let [test (:test (meta v))]
    (binding [*testing-vars* (conj *testing-vars* v)]
      (do-report {:type :test})
      (try (test)
           (catch Throwable e
             (do-report {:type :error :message "Uncaught exception, not in assertion." :actual e})))
      nil)))

(defn use-fixtures
  "Wraps :each test of this namespace, or all of them :once, in functions that take a function and call it."
  [kind & functions]
  (assert (#{:each :once} kind) "a fixture is for :each or :once")
  (swap! fixtures assoc-in [*ns* kind] functions)
  nil)

(defn compose-fixtures "One fixture that runs inner within outer." [outer inner] (fn [f] (outer #(inner f))))

(defn join-fixtures
  "One fixture that runs each of the fixtures within the one before."
  [fixtures]
  (reduce compose-fixtures #(%) fixtures))

(defn test-vars
  "Runs the tests of the vars, with their fixtures."
  [vars]
  (doseq [[ns vars] (group-by #(:ns (meta %)) vars)
          :let [{:keys [once each]} (@fixtures ns)]]
    ((join-fixtures once) (fn [] (doseq [v vars] ((join-fixtures each) #(test-var v)))))))

(defn- summary [vars]
  (binding [*report* (atom {:test 0 :pass 0 :fail 0 :error 0 :type :summary})]
    (test-vars vars)
    @*report*))

(defn- tests-of [ns]
  (sort-by #(::order (meta %)) (filter #(:test (meta %)) (vals (ns-interns ns)))))

(defn run-tests
  "Runs the tests of the namespaces, or of the current one. Gives the counts :test, :pass, :fail and :error, and any
  :failures."
  [& namespaces]
  (summary (mapcat tests-of (or namespaces [*ns*]))))

(defn run-all-tests
  "Like run-tests, for every namespace or for those whose name matches re."
  ([] (run-all-tests #".*"))
  ([re] (summary (mapcat tests-of (filter #(and (not (library-ns? %)) (re-matches re (str %))) (all-ns))))))

(defn test-all-vars "Runs the tests of a namespace, with its fixtures." [ns] (test-vars (tests-of ns)))
(defn test-ns "The counts of run-tests for one namespace." [ns] (dissoc (run-tests ns) :type))
(defn run-test-var "Like run-tests, for one var." [v] (summary [v]))
(defmacro run-test "Like run-tests, for the test of that name." [name] `(run-test-var (var ~name)))

(defn successful?
  "Whether the outcome of run-tests has no failure and no error."
  [outcome]
  (= 0 (:fail outcome 0) (:error outcome 0)))
