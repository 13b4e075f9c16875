// What the programs here share: printing a result, or the exception that came in its place.
using System;
using System.Collections;
using System.Linq;
using System.Runtime.CompilerServices;

static class Show {
    public static string Text(object value) {
        if (value is IEnumerable items && !(value is string))
            return "[" + string.Join("; ", items.Cast<object>().Select(Text)) + "]";
        return value == null ? "null" : value.ToString();
    }

    public static void It(Func<object> ask, [CallerLineNumber] int line = 0) {
        string answer;
        try {
            answer = Text(ask());
        } catch (Exception e) {
            answer = "throws " + e.GetType().Name + " " + e.InnerException?.GetType().Name;
        }
        Console.WriteLine(line + ": " + answer);
    }

    public static object[] All(params object[] values) => values;
}
