// Delegates: static, instance, virtual and struct targets, multicast lists, events and equality.
using System;

delegate void Step(ref int value);

class Greeter
{
    public virtual string Greet(string name) => "hello " + name;
}

class LoudGreeter : Greeter
{
    public override string Greet(string name) => "HELLO " + name;
    public Func<string, string> Quietly() => base.Greet;
}

struct Tally
{
    public int Total;
    public int Add(int amount) => Total += amount;
}

class Button
{
    public event EventHandler<string> Pressed;
    public void Press(string how) => Pressed?.Invoke(this, how);
}

static class Delegates
{
    static void Double(ref int value) => value *= 2;
    static void Increment(ref int value) => value++;
    static string Twice(this string text) => text + text;
    static T Same<T>(T value) => value;

    static void Run(Step steps)
    {
        int value = 5;
        steps?.Invoke(ref value);
        Console.WriteLine(value + " after " + (steps?.GetInvocationList().Length ?? 0));
    }

    static void Main()
    {
        Step twice = Double, next = Increment, all = twice + next + twice + next;
        Run(all);
        Run(all - twice);
        Run(all - (next + twice));
        Run(twice - twice);
        Console.WriteLine((twice == Double) + " " + (twice == next) + " " + (all - next == twice + next + twice));

        var loud = new LoudGreeter();
        Func<string, string> greet = ((Greeter)loud).Greet;
        Console.WriteLine(greet("you") + ", " + loud.Quietly()("you") + " " + (greet.Target == loud));
        Console.WriteLine((greet == loud.Greet) + " " + (greet == new LoudGreeter().Greet));
        Func<string, object> covariant = greet + Same;
        Console.WriteLine(covariant("last result wins") + " " + greet.Method.Name);
        Func<string> extension = "ab".Twice, wrapped = new Func<string>(extension);
        Console.WriteLine(wrapped() + " " + (twice.Target == null));

        var tally = new Tally { Total = 100 };
        Func<int, int> add = tally.Add;
        Func<string> digits = 42.ToString;
        Console.WriteLine(add(1) + " " + add(1) + " " + tally.Total + " " + digits());

        var button = new Button();
        EventHandler<string> log = (sender, how) => Console.WriteLine(sender + " " + how);
        button.Press("unheard");
        button.Pressed += log;
        button.Pressed += delegate { button.Pressed -= log; };
        button.Press("once");
        button.Press("twice");
    }
}
