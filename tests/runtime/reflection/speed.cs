// Repeats the operation that its argument names, for the table in docs/performance.md.
using System;
using System.Collections.Generic;
using System.Reflection;

class Pin {
    [Obsolete("down")] public int Number = 1;
    public int Row { get; set; }
    public int Hit(int force, string side) => force;
}

static class Program {
    static void Main(string[] arguments) {
        object pin = new Pin();
        Type type = typeof(Pin);
        MethodInfo hit = type.GetMethod("Hit");
        FieldInfo number = type.GetField("Number");
        PropertyInfo row = type.GetProperty("Row");
        object[] values = {1, "left"};
        int matches = 0;
        Action<int> operation = new Dictionary<string, Action<int>> {
            {"Invoke", i => hit.Invoke(pin, values)},
            {"GetValue", i => number.GetValue(pin)},
            {"SetValue", i => number.SetValue(pin, values[0])},
            {"Property", i => row.GetValue(pin)},
            {"CreateInstance", i => Activator.CreateInstance(type)},
            {"GetMethod", i => type.GetMethod("Hit")},
            {"GetCustomAttributes", i => number.GetCustomAttributes(false)},
            {"typeof", i => matches += pin.GetType() == typeof(Pin) ? 1 : 0},
            {"Enum", i => ((DayOfWeek)(i % 7)).ToString()},
            {"dynamic", i => ((dynamic)pin).Hit(1, "left")},
        }[arguments[0]];
        for (int i = 0; i < 1000000; i++)
            operation(i);
    }
}
