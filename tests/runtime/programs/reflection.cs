// Fields, properties, attributes and calls, found by name.
using System;
using System.Reflection;

class UnitAttribute : Attribute {
    public readonly string Name;
    public int Scale { get; set; }
    public UnitAttribute(string name) { Name = name; }
}

class Ball {
    [Unit("kg", Scale = 1000)] public double Weight = 7;
    public string Colour { get; set; }
    public int Roll(int pins, ref int standing) => standing -= pins;
}

static class Program {
    static void Main() {
        Type type = Type.GetType("Ball");
        object ball = Activator.CreateInstance(type);
        FieldInfo weight = type.GetField("Weight");
        weight.SetValue(ball, 6);
        var unit = weight.GetCustomAttribute<UnitAttribute>();
        Console.WriteLine(weight.GetValue(ball) + " " + unit.Name + " " + unit.Scale);
        type.GetProperty("Colour").SetValue(ball, "blue");
        Console.WriteLine(type.GetProperty("Colour").GetValue(ball));
        object[] arguments = {7, 10};
        Console.WriteLine(type.GetMethod("Roll").Invoke(ball, arguments) + " " + arguments[1]);
    }
}
