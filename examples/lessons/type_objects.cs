// Every object points to its type object,
// which holds the method table.
using System;

class Animal
{
    public int Age;
    public virtual int Legs() { return 4; }
    public virtual int Eyes() { return 2; }
    public int Months() { return Age * 12; }
    public static int Kinds() { return 2; }
}

class Bird : Animal
{
    public override int Legs() { return 2; }
}

class Program
{
    static Animal Hatch()
    {
        return new Bird();
    }

    static void Main()
    {
        Animal cat = new Animal();
        Animal dog = new Animal();
        Animal hen = Hatch();  // makes Bird's type

        int n = hen.Legs();    // patches the slot
        n += hen.Legs();       // reads Bird's slot
        n += dog.Legs();       // reads Animal's
        n += cat.Months();     // reads no slot
        n += Animal.Kinds();   // nor does this
        Console.WriteLine(n);
    }
}
