// Overriding, hiding, base calls, casts, and virtual calls made during construction.
using System;

abstract class Animal
{
    protected byte legs = 4;
    protected Animal() { Console.WriteLine("born as " + Kind); }
    public abstract string Kind { get; }
    public virtual string Speak() => "...";
    public string Home() => "anywhere";
    public override string ToString() => Kind + "/" + legs;
}

class Dog : Animal
{
    protected long tricks = 1L << 33;
    public override string Kind => "dog";
    public override string Speak() => "woof";
    public new string Home() => "kennel";
}

class Puppy : Dog
{
    readonly string name;
    public Puppy(string name) { this.name = name; }
    public override string Kind => "puppy " + (name ?? "unnamed");
    public new virtual string Speak() => "yip, not " + base.Speak();
}

sealed class Runt : Puppy
{
    readonly short weight = 300;
    public Runt() : base("tiny") { legs = 3; }
    public override string Speak() => "squeak, " + base.Speak();
    public override string ToString() => base.ToString() + "/" + tricks + "/" + weight;
}

class Fish : Animal
{
    public Fish() { legs = 0; }
    public sealed override string Kind => "fish";
}

static class Inheritance
{
    static string Pick(Animal animal) => "animal overload";
    static string Pick(Dog dog) => "dog overload";

    static void Main()
    {
        Animal[] animals = { new Dog(), new Puppy("rex"), new Runt(), new Fish() };
        foreach (Animal animal in animals)
        {
            Console.WriteLine(animal + " says " + animal.Speak() + " " + animal.Home());
            if (animal is Dog dog) Console.WriteLine("  " + dog.Home() + " " + Pick(dog));
            Console.WriteLine("  " + ((animal as Puppy)?.Speak() ?? Pick(animal)));
        }
        for (Type type = animals[2].GetType(); type != null; type = type.BaseType)
            Console.WriteLine(type.FullName);
        try { Console.WriteLine((Dog)animals[3]); }
        catch (InvalidCastException) { Console.WriteLine("a fish is no dog"); }
    }
}
