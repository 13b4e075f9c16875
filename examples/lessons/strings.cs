// A string never changes. Equal literals are
// one object. Type "tenpin" when it waits.
using System;

class Program
{
    static void Main()
    {
        string literal = "tenpin";
        string again = "tenpin";
        string folded = "ten" + "pin";

        string half = "ten";
        string built = half + "pin";
        string typed = Console.ReadLine() ?? built;

        string upper = literal.ToUpperInvariant();
        string swapped = literal.Replace('p', 't');
        again += "s";

        string shared = string.Intern(built);
        string known = string.Intern(typed);
        Console.WriteLine(upper + " " + literal);
    }
}
