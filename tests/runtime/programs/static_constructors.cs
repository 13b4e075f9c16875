// When static constructors run, what a cycle of them sees, and what a failed one leaves behind.
using System;

class Parent
{
    static Parent() { Console.WriteLine("Parent initialised"); }
    public Parent() { Console.WriteLine("Parent constructed"); }
}

class Child : Parent
{
    static Child() { Console.WriteLine("Child initialised"); }
    public static void Touch() { Console.WriteLine("Child touched"); }
}

class Chicken
{
    public static int Value = 1;
    static Chicken() { Value = Egg.Value + 10; }
}

class Egg
{
    public static int Value = 2;
    static Egg() { Value = Chicken.Value + 100; }
}

class PerType<T>
{
    public static readonly string Name;
    static PerType() { Console.WriteLine("PerType of " + (Name = typeof(T).Name)); }
}

struct Unit
{
    public static long Scale;
    static Unit() { Console.WriteLine("Unit initialised"); Scale = 1000; }
}

class Broken
{
    static Broken() { Console.WriteLine("Broken starts"); throw new InvalidOperationException("no luck"); }
    public static void Use() { Console.WriteLine("never"); }
}

static class StaticConstructors
{
    static StaticConstructors() { Console.WriteLine("before Main"); }

    static void Step(string name, Action action)
    {
        Console.WriteLine("- " + name);
        try { action(); }
        catch (TypeInitializationException e) { Console.WriteLine(e.Message + " " + e.InnerException.Message); }
    }

    static void Main()
    {
        Step("naming a type", () => Console.WriteLine(typeof(Child) + " " + new Child[1].Length));
        Step("static call", () => Child.Touch());
        Step("construction", () => new Child());
        Step("again", () => new Child());
        Step("cycle", () => Console.WriteLine(Chicken.Value));
        Step("its other half", () => Console.WriteLine(Egg.Value));
        Step("generic", () => Console.WriteLine(PerType<string>.Name));
        Step("another instantiation", () => Console.WriteLine(PerType<object>.Name));
        Step("store", () => Unit.Scale += 5);
        Step("load", () => Console.WriteLine(Unit.Scale));
        Step("failure", () => Broken.Use());
        Step("failure is remembered", () => Broken.Use());
    }
}
